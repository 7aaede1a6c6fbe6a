// A kernel's C prototype.
#pragma once

#include <vector>

#include "common/c_types.h"
#include "launcher/imports.h"

namespace ascend::launcher {

struct Parameter {
  CType type;
  std::string name;
  bool is_output;
};

// Each is (C type, name), as a generated module stores it: "!" after the type marks an output.
using ParameterList = std::vector<std::pair<std::string, std::string>>;

struct Prototype {
  Prototype(std::string name, const ParameterList& listed);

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

}  // namespace ascend::launcher
