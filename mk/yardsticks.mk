# The yardsticks need cuBLAS and a card, so they are no part of a build without the toolkit.

## yardsticks: build the card's ceilings and the cuBLAS peers
ifneq ($(NVCC),)
PROGRAMS += yardsticks
$(eval $(call program,yardsticks,steps/yardsticks,,$(BUILD)/steps/yardsticks/yardsticks.gpu.o $(BUILD)/steps/yardsticks/no_gpu.o,-lcublas))
else
.PHONY: yardsticks
yardsticks:
	@echo 'The yardsticks measure a GPU, and need nvcc to build.' >&2; exit 3
endif
