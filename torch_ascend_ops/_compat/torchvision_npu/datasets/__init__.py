from . import _folder

__all__ = ["_folder"]
