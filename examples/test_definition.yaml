# vuelta tools test examples
tool_files: [tool.ts]
tests:
  - name: takes a fifth off
    parameters: { price: 59.90, percent: 20 }
    result: { price: 47.92 }

  - name: refuses more than the whole price
    parameters: { price: 10, percent: 120 }
    error: percent
