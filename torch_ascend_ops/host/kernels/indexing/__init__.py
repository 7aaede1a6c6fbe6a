"""Reading and writing at indices, embeddings included."""
