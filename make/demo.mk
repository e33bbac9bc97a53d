.PHONY: demo
demo:
	@echo "Building $(BUILD)/cordon"
	@+$(PARALLEL_MAKE) -s $(BUILD)/cordon
	$(BUILD)/cordon run examples/revenue.ts --input examples/regions.json \
		--function shop.listOrders=examples/shop/list-orders.sh
