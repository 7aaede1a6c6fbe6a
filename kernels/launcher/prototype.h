// A kernel's C prototype, and what every kind of launch does with it.
#pragma once

#include <optional>
#include <vector>

#include "launcher/tensor_view.h"

namespace ascend::launcher {

// The names are those of tools/codegen/prototype.py.
enum class CType {
  Tensor,
  TensorList,
  Scalar,
  ScalarList,
  IntArray,
  FloatArray,
  BoolArray,
  DataType,
  Bool,
  Int8,
  Int32,
  UInt32,
  Int64,
  UInt64,
  Float,
  Double,
  String
};

struct Parameter {
  CType type;
  std::string name;
  bool is_output;
};

struct Prototype {
  std::string name;
  std::vector<Parameter> parameters;

  // Calls marshal(parameter, argument) for each pair, and adds their names to its errors.
  template <class Marshal>
  void for_each(const py::tuple& arguments, const Marshal& marshal) const {
    if (arguments.size() != parameters.size()) {
      throw py::type_error(name + " takes " + std::to_string(parameters.size()) + " arguments");
    }
    for (size_t i = 0; i < parameters.size(); ++i) {
      const auto about = [&](const char* fault) {
        return name + ": " + parameters[i].name + " " + fault;
      };
      try {
        marshal(parameters[i], py::handle(PyTuple_GET_ITEM(arguments.ptr(), i)));
      } catch (const py::cast_error&) {
        throw py::type_error(about("does not fit its C type"));
      } catch (const py::type_error& error) {
        throw py::type_error(about(error.what()));
      } catch (const std::runtime_error& error) {
        throw std::runtime_error(about(error.what()));
      }
    }
  }
};

// Makes the tensors' device current for one launch.
class DeviceScope {
 public:
  DeviceScope() = default;
  DeviceScope(const DeviceScope&) = delete;
  ~DeviceScope();

  // Takes a tensor's device. Throws unless it is that of the tensors before it.
  void include(int32_t device);
  // Returns the device: the current one, if there was no tensor.
  int32_t enter();

 private:
  std::optional<int32_t> device_;
  std::optional<int32_t> previous_;
};

// Marks this thread as inside a launch, and tells the observer of those that succeed.
class LaunchScope {
 public:
  LaunchScope() { ++depth_; }
  LaunchScope(const LaunchScope&) = delete;
  ~LaunchScope() { --depth_; }

  static bool is_active() { return depth_ > 0; }
  static void set_observer(py::object observer);
  void report(const std::string& name, const py::tuple& arguments) const;

 private:
  static inline thread_local int depth_ = 0;
};

}  // namespace ascend::launcher
