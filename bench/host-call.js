async () => await echo({ id: 7 })
