"""Replies to a Telegram bot: how a contact answers a monitor that nobody outside can reach."""
