module.exports = (Papa, { csv, orders }) => {
  const table = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true });
  const stepped = [];
  Papa.parse("a;b\r\n1;\"x\"\"y\"\r\n2", { step: (row) => stepped.push(row.data) });
  return {
    table,
    stepped,
    broken: Papa.parse('a,b\n1,"open\n2,3,4', { header: true }).errors,
    written: Papa.unparse(orders.map(({ id, status, note }) => ({ id, status, note })), { quotes: [true] }),
  };
};
