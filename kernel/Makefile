# SPDX-License-Identifier: GPL-2.0 OR MIT
# Builds anycall.ko here, for the running kernel or for the headers in KDIR.
KDIR ?= /lib/modules/$(shell uname -r)/build

# Kbuild's own step for BTF is switched off. A module without BTF is of no use,
# so none is left for anyone to install.
modules:
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' CONFIG_DEBUG_INFO_BTF_MODULES= modules
	bash add-btf '$(KDIR)' anycall.ko || { rm -f anycall.ko; exit 1; }

clean:
	$(MAKE) -C '$(KDIR)' M='$(CURDIR)' clean

.PHONY: modules clean
