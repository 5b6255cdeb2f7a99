"""What long-running work shares: progress, reports, retries and workers."""
