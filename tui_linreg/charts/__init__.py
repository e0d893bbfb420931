"""A session and a size → a picture. Nothing here knows about Textual or about colours."""
