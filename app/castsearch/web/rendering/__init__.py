"""What the pages share: templates, addresses, forms, formats and drawings."""
