# The short way in. CMake does the work; see CMakePresets.json.

PRESET ?= release
JOBS ?= $(shell nproc)

.PHONY: build demo test configure clean

build: configure
	cmake --build --preset $(PRESET) --parallel $(JOBS) --target faultgrid

# The demo itself uses no network, and goes without the text model if that is not there.
demo: build
	-build/faultgrid model fetch
	build/faultgrid demo --store build/demo/store --save build/demo/tables

test: configure
	cmake --build --preset $(PRESET) --parallel $(JOBS)
	ctest --preset $(PRESET) --parallel $(JOBS)

configure:
	@deploy/install-dependencies.sh
	@deploy/install-onnxruntime.sh
	cmake --preset $(PRESET) --log-level=WARNING $(CMAKE_OPTIONS)

clean:
	rm -rf build build-sanitize
