# The benchmark's drivers for datasets and journals.

bench: $(BUILD)/bench-dataset $(BUILD)/bench-restore

$(BUILD)/bench-dataset $(BUILD)/bench-restore: $(BUILD)/bench-%: $(BUILD)/bench/hosts/durable/%.o $(DRIVER_OBJECTS) \
		$(LIBRARY_OBJECTS)
	$(LINK)

-include $(wildcard $(BUILD)/bench/hosts/durable/*.d)
