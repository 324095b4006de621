// Starts and stops the Python that ran build.py, with its virtual environment and search path.

#include <Python.h>
#include <stdbool.h>

bool gpu_start(void) {
  PyConfig config;
  PyConfig_InitPythonConfig(&config);
  config.install_signal_handlers = 0;  // Ctrl-C stays with the Fortran program.
  PyStatus status = PyConfig_SetBytesString(&config, &config.program_name, PYTHON_EXECUTABLE);
  if (!PyStatus_Exception(status))
    status = PyConfig_SetBytesString(&config, &config.pythonpath_env, PYTHON_PATH);
  if (!PyStatus_Exception(status)) status = Py_InitializeFromConfig(&config);
  PyConfig_Clear(&config);
  return !PyStatus_Exception(status);
}

// Flushes Python's output and prints the table of GPUARR_PROFILE.
bool gpu_stop(void) { return Py_FinalizeEx() == 0; }
