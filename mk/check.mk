# Every step and case over its awkward shapes, on the GPU if there is one. It needs no Criterion.

CHECKED := $(filter-out yardsticks,$(PROGRAMS))
.PHONY: check check-large sanitize

## check: run every step and case on awkward shapes, on the GPU if there is one
check: $(addprefix check-,$(CHECKED))
	@echo 'All $(words $^) programs passed.'

check-%: %
	@./$< --awkward

# 7530 x 1400 x 224 is 2.4 billion values: an index kept in an int would overflow.
## check-large: run every step on a cube of more than 2^31 values; needs a GPU with 20 GB
check-large: $(filter-out step11,$(STEPS))
	@for step in $^; do \
	    report=$$(./$$step --size 7530x1400x224 --classes 5 --check sample --once \
	        $$(test $$step = step00 || echo --gpu)) || { echo "$$report"; exit 1; }; \
	    echo "$$report" | sed -n "s/^verdict */$$step: /p"; \
	done

## sanitize: run the small awkward shapes under compute-sanitizer's memcheck and racecheck
sanitize: $(addprefix sanitize-,$(filter-out step00,$(CHECKED)))

sanitize-%: %
	@for tool in memcheck racecheck; do \
	    report=$$(compute-sanitizer --tool $$tool --error-exitcode 1 ./$< --gpu --awkward --once) || \
	        { echo "$$report"; exit 1; }; \
	    echo "$$report" | sed -n "s/^=* *\(.*SUMMARY\)/$<: \1/p"; \
	done

# The tests of the checker itself run a step whose results are spoiled on purpose.
$(eval $(call program,$(BUILD)/tests/harness/spoiled,tests/harness,,$(BUILD)/tests/harness/spoiled.sim.o))
test: $(BUILD)/tests/harness/spoiled
