# `make run` builds the library as a vendor package, and calls it from torch.
VENDOR ?= build/vendors/acme
PYTHON ?= python

$(VENDOR)/op_api/lib/libcust_opapi.so: acme_square.c aclnn_acme_square.h
	mkdir -p $(@D)
	$(CC) -shared -fPIC -Wall -Wextra $< -ldl -o $@

.PHONY: run
run: $(VENDOR)/op_api/lib/libcust_opapi.so
	ASCEND_CUSTOM_OPP_PATH=$(abspath $(VENDOR)) $(PYTHON) square.py
