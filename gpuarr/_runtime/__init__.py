"""Discovery, selection, memory, programs, transfers and profiles: the only user of pyopencl."""
