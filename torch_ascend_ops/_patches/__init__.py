"""Every change that we make to another library. `catalog` lists them, and imports no library."""
