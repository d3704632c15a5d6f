# The second compilation of each .cu file: by the host compiler, for the simulator.

SIM_CXX = $(CXX) -std=c++17 -fPIE $(WARNINGS) -Wno-missing-field-initializers $(CPPFLAGS) $(CXXFLAGS)
SIM_NVCC = $(if $(NVCC),$(NVCC) $(NVCC_FLAGS) $(lastword $(GENCODE)))
SIM_SCRIPTS := tools/sim-compile.sh tools/sim-rewrite.awk

$(BUILD)/%.sim.o: %.cu $(SIM_SCRIPTS) $(HOST_SETTINGS)
	$(call say,sim,$<) SIM_CXX='$(SIM_CXX)' SIM_NVCC='$(SIM_NVCC)' sh tools/sim-compile.sh $< $@
