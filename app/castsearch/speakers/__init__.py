"""Who speaks: each speaker's episodes and topics, a show's hosts and guests, and names to suggest to the owner."""
