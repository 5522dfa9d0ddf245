# No colour at all: what NO_COLOR selects.
version: 1
styles:
  dim: {dim: true}
  border: {dim: true}
  title: {bold: true}
  focus: {bold: true}
  key: {bold: true}
  path: {bold: true}
  error: {bold: true}
  line-number: {dim: true}
  cursor: {reverse: true}
  selection: {reverse: true}
  hit: {bold: true, underline: true}
  match: {underline: true}
  label: {reverse: true, bold: true}
  heading: {bold: true}
  emphasis: {underline: true}
  strong: {bold: true}
  link: {underline: true}
  comment: {dim: true}
