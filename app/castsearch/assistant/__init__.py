"""The archive as read-only tools for an assistant, over the Model Context Protocol."""
