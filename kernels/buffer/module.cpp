// A base class through which a Python class exports a buffer with __buffer__, before Python 3.12.
#include <Python.h>

namespace {

int get_buffer(PyObject* self, Py_buffer* view, int flags) {
  PyObject* exported = PyObject_CallMethod(self, "__buffer__", "i", flags);
  if (!exported) return -1;
  const int status = PyObject_GetBuffer(exported, view, flags);
  Py_DECREF(exported);
  return status;
}

PyType_Slot slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {0, nullptr}};
PyType_Spec spec = {"torch_ascend_ops._vision._buffer.BufferExporter", 0, 0,
                    Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, slots};
PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "_buffer", nullptr, -1, nullptr, nullptr, nullptr, nullptr, nullptr};

}  // namespace

PyMODINIT_FUNC PyInit__buffer() {
  PyObject* module = PyModule_Create(&definition);
  PyObject* type = module ? PyType_FromSpec(&spec) : nullptr;
  if (!type || PyModule_AddObjectRef(module, "BufferExporter", type) != 0) Py_CLEAR(module);
  Py_XDECREF(type);
  return module;
}
