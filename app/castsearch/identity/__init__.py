"""Recognise an episode by its content, and hold back what repeats a private, removed or corrected one."""
