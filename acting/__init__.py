"""Minds that act, and the interfaces that connect them to worlds."""
