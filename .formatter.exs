[
  inputs: ["{mix,.formatter}.exs", "hosts/elixir/**/*.{ex,exs}", "bench/hosts/*.exs"],
  line_length: 110
]
