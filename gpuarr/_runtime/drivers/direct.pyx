"""Calls the driver without pyopencl's wrappers, and without asking for an event.

This is the only part of the compiled core that is not plain Python. Without it, and for any call
that fails here, pyopencl does the same work and names the error.
"""

from cpython.buffer cimport (
    PyBUF_SIMPLE, PyBUF_WRITABLE, PyBuffer_Release, PyObject_CheckBuffer, PyObject_GetBuffer,
)
from cpython.bytes cimport PyBytes_AS_STRING, PyBytes_GET_SIZE
from libc.stdint cimport intptr_t

ctypedef int (*SetKernelArg)(void *, unsigned, size_t, const void *) noexcept nogil
ctypedef int (*EnqueueNDRangeKernel)(
    void *, void *, unsigned, const size_t *, const size_t *, const size_t *, unsigned, void *, void *
) noexcept nogil
ctypedef int (*EnqueueReadBuffer)(
    void *, void *, unsigned, size_t, size_t, void *, unsigned, void *, void *
) noexcept nogil

ENTRY_POINTS = ("clSetKernelArg", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer")


cdef class Queue:
    cdef void *queue
    cdef SetKernelArg set_argument
    cdef EnqueueNDRangeKernel enqueue_kernel
    cdef EnqueueReadBuffer enqueue_read

    def __init__(self, intptr_t queue, intptr_t set_argument, intptr_t enqueue, intptr_t read):
        self.queue = <void *>queue
        self.set_argument = <SetKernelArg>set_argument
        self.enqueue_kernel = <EnqueueNDRangeKernel>enqueue
        self.enqueue_read = <EnqueueReadBuffer>read

    def launch(self, intptr_t address, global_size, local_size, arguments):
        cdef void *kernel = <void *>address
        cdef size_t[3] items, group
        cdef unsigned number = 0, rank = len(global_size)
        cdef bint has_group = local_size is not None
        cdef int status
        if not 0 < rank <= 3 or (has_group and len(local_size) != rank):
            return False
        for argument in arguments:
            if self.pass_argument(kernel, number, argument):
                return False
            number += 1
        for number in range(rank):
            items[number] = global_size[number]
            if has_group:
                group[number] = local_size[number]
        with nogil:
            status = self.enqueue_kernel(
                self.queue, kernel, rank, NULL, items, &group[0] if has_group else NULL, 0, NULL, NULL
            )
        return status == 0

    cdef bint pass_argument(self, void *kernel, unsigned number, argument) except -1:
        """True if that failed."""
        cdef Py_buffer view
        cdef intptr_t memory
        cdef int status
        if type(argument) is bytes:
            status = self.set_argument(
                kernel, number, PyBytes_GET_SIZE(argument), PyBytes_AS_STRING(argument)
            )
        elif PyObject_CheckBuffer(argument):  # A NumPy scalar.
            PyObject_GetBuffer(argument, &view, PyBUF_SIMPLE)
            status = self.set_argument(kernel, number, view.len, view.buf)
            PyBuffer_Release(&view)
        else:
            address = getattr(argument, "int_ptr", None)
            if address is None:  # Local memory, for one.
                return True
            memory = address
            status = self.set_argument(kernel, number, sizeof(void *), &memory)
        return status != 0

    def read(self, host, intptr_t memory, size_t offset):
        cdef Py_buffer view
        cdef int status
        PyObject_GetBuffer(host, &view, PyBUF_WRITABLE)
        with nogil:
            status = self.enqueue_read(
                self.queue, <void *>memory, True, offset, view.len, view.buf, 0, NULL, NULL
            )
        PyBuffer_Release(&view)
        return status == 0
