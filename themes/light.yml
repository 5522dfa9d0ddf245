version: 1
styles:
  text: {fg: '#232933', bg: '#fdfdfb'}
  dim: {fg: '#636d7c'}
  border: {fg: '#b9c1cc'}
  title: {fg: '#11151c', bold: true}
  focus: {fg: '#0a5cc2', bold: true}
  bar: {bg: '#e9edf2'}
  key: {fg: '#0a5cc2', bold: true}
  path: {fg: '#096a85', bold: true}
  good: {fg: '#1b7434'}
  warning: {fg: '#935a00'}
  error: {fg: '#c0212c', bold: true}
  line-number: {fg: '#858e9b'}
  cursor-line: {bg: '#edf1f7'}
  cursor: {fg: '#fdfdfb', bg: '#232933'}
  selection: {bg: '#d2e4fc'}
  hit: {fg: '#4a3200', bg: '#ffe8a3', bold: true}
  match: {fg: '#11151c', bg: '#a5e8da'}
  label: {fg: '#ffffff', bg: '#c2410c', bold: true}
  heading: {fg: '#0a5cc2', bold: true}
  emphasis: {italic: true}
  strong: {bold: true}
  link: {fg: '#096a85', underline: true}
  code: {fg: '#a34512'}
  comment: {fg: '#68727f', italic: true}
  string: {fg: '#27722b'}
  keyword: {fg: '#8a34c2'}
  function: {fg: '#1558c0'}
  type: {fg: '#067371'}
  constant: {fg: '#b0490b'}
  operator: {fg: '#4f5e75'}
  attribute: {fg: '#855d00'}
