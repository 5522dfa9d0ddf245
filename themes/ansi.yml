# The terminal's own 16 colours, leaving out those that vanish on a dark or on a light background.
version: 1
base: plain
styles:
  focus: {fg: light-blue, bold: true}
  key: {fg: light-blue, bold: true}
  path: {fg: cyan, bold: true}
  good: {fg: green}
  warning: {fg: red, italic: true}
  error: {fg: red, bold: true}
  selection: {fg: reset, reverse: true}
  match: {fg: black, bg: cyan}
  label: {fg: black, bg: light-yellow, bold: true}
  heading: {fg: light-blue, bold: true}
  link: {fg: cyan, underline: true}
  code: {fg: cyan}
  string: {fg: green}
  keyword: {fg: magenta}
  function: {fg: light-blue}
  type: {fg: cyan}
  constant: {fg: red}
  attribute: {fg: cyan}
