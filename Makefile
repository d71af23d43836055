# The front door: each target installs what it lacks, then calls CMake or a script.
# docs/development.md describes them.
PREFIX ?= /usr/local
export WERROR ?= OFF
export JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
export BUILD_DIR := $(CURDIR)/build/release

BUILD = scripts/build.sh "$$BUILD_DIR"
CTEST = scripts/with-tools.sh --if-possible helm helm3 helm4 kustomize -- \
	ctest --output-on-failure --no-tests=error --parallel $(JOBS) --test-dir

.PHONY: all demo test sanitize lint docs golden e2e bench fuzz portable install static package clean
.NOTPARALLEL:

all:
	@scripts/setup.sh build
	@$(BUILD)

demo:
	@scripts/setup.sh build demo
	@BUILD_TARGET=syncrules_cli $(BUILD)
	@scripts/demo.sh

test:
	@scripts/setup.sh build test
	@$(BUILD) -DSYNCRULES_TESTS=ON
	@$(CTEST) "$$BUILD_DIR"

sanitize:
	@scripts/setup.sh build test
	@scripts/build.sh build/sanitize -DSYNCRULES_TESTS=ON -DSYNCRULES_SANITIZE=address,undefined \
		-DCMAKE_BUILD_TYPE=None -DCMAKE_C_FLAGS='-O1 -g'
	@$(CTEST) build/sanitize

lint:
	@scripts/setup.sh build test lint
	@$(BUILD) -DSYNCRULES_TESTS=ON
	@scripts/lint.sh

docs: all
	"$$BUILD_DIR/bin/syncrules" help --format markdown > docs/cli.md
	"$$BUILD_DIR/bin/syncrules" help codes > docs/codes.md

golden: all
	@UPDATE_GOLDEN=1 $(CTEST) "$$BUILD_DIR" -R golden

e2e: all
	@scripts/setup.sh package e2e
	@scripts/with-tools.sh kube-apiserver kube-controller-manager kubectl etcd etcdctl \
		helm helm3 helm4 kustomize go -- scripts/e2e.sh $(ONLY)

bench:
	@scripts/setup.sh build bench
	@$(BUILD)
	@scripts/with-tools.sh helm kustomize etcdctl -- scripts/bench/run.sh

fuzz:
	@scripts/setup.sh build fuzz
	@scripts/fuzz/run.sh

portable:
	@scripts/setup.sh build test portable
	@scripts/portable.sh $(WITH)

install:
	@scripts/setup.sh build
	@$(BUILD) -DCMAKE_INSTALL_PREFIX="$(PREFIX)"
	@DESTDIR="$(DESTDIR)" cmake --install "$$BUILD_DIR"

static:
	@scripts/setup.sh build
	@scripts/package/static.sh build/package

package:
	@scripts/setup.sh build package
	@$(BUILD) -DCMAKE_INSTALL_PREFIX=/usr
	@scripts/package/package.sh build/package

clean:
	rm -rf build
