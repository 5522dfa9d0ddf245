# For projectors: dark ink on white, and nothing faint.
version: 1
base: light
styles:
  text: {fg: '#000000', bg: '#ffffff'}
  dim: {fg: '#303030'}
  border: {fg: '#000000'}
  title: {fg: '#000000', bold: true}
  focus: {fg: '#0000c0', bold: true}
  bar: {bg: '#dadada'}
  key: {fg: '#0000c0', bold: true}
  path: {fg: '#00405f', bold: true}
  good: {fg: '#005000', bold: true}
  warning: {fg: '#7a2e00', bold: true}
  error: {fg: '#a80000', bold: true}
  line-number: {fg: '#303030'}
  cursor-line: {bg: '#d7e7ff'}
  selection: {fg: '#ffffff', bg: '#00008a', bold: true}
  hit: {fg: '#000000', bg: '#ffe600', bold: true}
  comment: {fg: '#3a3a3a'}
  string: {fg: '#005000'}
  keyword: {fg: '#6a0080', bold: true}
  function: {fg: '#0000c0'}
  type: {fg: '#004a52', bold: true}
  constant: {fg: '#8a2500'}
  operator: {fg: '#000000'}
  attribute: {fg: '#5a3c00'}
