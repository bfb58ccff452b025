"""The Lark grammar of the belief language, as package data."""
