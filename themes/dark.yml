version: 1
styles:
  text: {fg: '#d3d9e3', bg: '#14171f'}
  dim: {fg: '#8590a3'}
  border: {fg: '#414a5c'}
  title: {fg: '#e9edf4', bold: true}
  focus: {fg: '#6cb6ff', bold: true}
  bar: {bg: '#202634'}
  key: {fg: '#6cb6ff', bold: true}
  path: {fg: '#79c0d8', bold: true}
  good: {fg: '#83cc8b'}
  warning: {fg: '#e8bb69'}
  error: {fg: '#ff8585', bold: true}
  line-number: {fg: '#667085'}
  cursor-line: {bg: '#212838'}
  cursor: {fg: '#14171f', bg: '#e9edf4'}
  selection: {bg: '#283c5e'}
  hit: {fg: '#ffe2a3', bg: '#4b3e22', bold: true}
  match: {fg: '#14171f', bg: '#7fd1c1'}
  label: {fg: '#14171f', bg: '#ffa657', bold: true}
  heading: {fg: '#6cb6ff', bold: true}
  emphasis: {italic: true}
  strong: {bold: true}
  link: {fg: '#79c0d8', underline: true}
  code: {fg: '#f0b385'}
  comment: {fg: '#808da1', italic: true}
  string: {fg: '#9fd28f'}
  keyword: {fg: '#cf9df5'}
  function: {fg: '#7db8ff'}
  type: {fg: '#6fd3cb'}
  constant: {fg: '#f5a673'}
  operator: {fg: '#9db0cc'}
  attribute: {fg: '#e5c07b'}
