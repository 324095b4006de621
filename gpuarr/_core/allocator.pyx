"""Lets `object.__new__` make an array, as pickles of protocols 0 and 1 ask it to.

Python allows that only for a class whose own constructor is `object`'s. So the compiled class gets
that one, and its fields are set to None where the memory is allocated.
"""

cdef extern from *:
    """
    static PyObject *allocate_array(PyTypeObject *type, Py_ssize_t items) {
        PyObject *array = PyType_GenericAlloc(type, items);
        if (array) {
            PyObject **fields = (PyObject **)(array + 1);
            fields[0] = Py_NewRef(Py_None);
            fields[1] = Py_NewRef(Py_None);
        }
        return array;
    }

    static void allocate_as_array(PyObject *type) {
        ((PyTypeObject *)type)->tp_alloc = allocate_array;
    }

    static void construct_as_object(PyObject *type) {
        ((PyTypeObject *)type)->tp_new = PyBaseObject_Type.tp_new;
    }
    """
    void allocate_as_array(object)
    void construct_as_object(object)


def adopt(type array_class):
    array_class.__new__ = object.__new__  # An unpickler that is written in Python calls this.
    allocate_as_array(array_class)
    construct_as_object(array_class)


def adopt_subclass(subclass):
    """A class written in Python inherits the constructor, but not the allocator that it needs."""
    allocate_as_array(subclass)
