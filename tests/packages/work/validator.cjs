module.exports = (validator, { orders }) => {
  const texts = [
    orders[0].customer.email, orders[0].createdAt, "a@b", "üser@exämple.com", "https://example.com:8080/a?b=c#d", "ftp:/x", "192.168.0.256",
    "2001:db8::ff00:42:8329", "4111 1111 1111 1111", "DE89370400440532013000", "978-3-16-148410-0", "550e8400-e29b-41d4-a716-446655440000",
    "+14155552671", "$10,123.45", "1.2.3-beta.1+x", "#a1b2c3", "eyJhIjoxfQ==", '{"a":[1]}', "Tr0ub4dor&3xyz", "2024-02-30", "東京😀", "",
  ];
  const checks = Object.keys(validator).filter((name) => /^is[A-Z]/.test(name) && typeof validator[name] === "function");
  const passes = (name, text) => {
    try {
      return validator[name](text);
    } catch {
      return false; // it needs a second argument
    }
  };
  return {
    passed: texts.map((text) => checks.filter((name) => !/After|Before/.test(name) && passes(name, text)).sort()),
    cleaned: [validator.normalizeEmail("First.Last+tag@GoogleMail.com"), validator.escape("<a href='x'>&</a>"), validator.toFloat("1.5e3")],
  };
};
