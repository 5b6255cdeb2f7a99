"""Answer questions: understand one, find its candidates, rerank them, and pick the sentences that answer."""
