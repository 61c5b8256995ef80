"""A file of past readings, in any format that `assess` reads."""

from upandabout.service.feeds.upload.loading import Uploaded, load_history

__all__ = ["Uploaded", "load_history"]
