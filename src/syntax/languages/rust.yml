names:
  identifier field_identifier shorthand_field_identifier self metavariable: any
  type_identifier: type
  # Among a macro's arguments, a method may be called `char`.
  primitive_type: any
selves: [self, Self]
shadowing: true
index_files: [mod, lib, main]
comments: ['///', '//!', '//']
opaque:
  - '//.*'
  # An unclosed comment runs to the end, or the end would be searched again from each `/*`.
  - '/\*(?s:.*?)(?:\*/|\z)'
  - '\b[bc]?r(?:"[^"]*"|#"(?s:.*?)(?:"#|\z)|##"(?s:.*?)(?:"##|\z)|###"(?s:.*?)(?:"###|\z))'
  - '"(?s:[^"\\]|\\.)*"'
  - '''(?:[^''\\]|\\.)'''
quoted: [['{', '}'], ['{', ':']]
imports: '\buse\s+([\w:]+)'
wildcards: '\buse\s+([\w:]+)::\*'
# `use a::{self}` declares `a` from a line of its own.
kept: ['self,']
foreign: [std, core, alloc]
relative: [crate, self, super]
macro_mark: '!'

scopes:
  block function_item function_signature_item closure_expression match_arm macro_rule: {is: local}
  for_expression if_expression while_expression type_item: {is: local}
  struct_item enum_item union_item trait_item enum_variant: {is: type, of: name}
  impl_item: {is: type, of: type}
  mod_item: {is: module, of: name}

declarations:
  function_item function_signature_item: {name: name, kind: function, type: return_type}
  struct_item union_item: {name: name, kind: struct}
  enum_item: {name: name, kind: enum}
  enum_variant: {name: name, kind: variant, type: body/type&../../name}
  trait_item: {name: name, kind: trait, type: bounds}
  impl_item: {name: type, kind: impl}
  type_item associated_type: {name: name, kind: type, type: type|bounds}
  const_item static_item: {name: name, kind: constant, type: type}
  field_declaration: {name: name, kind: field, type: type}
  mod_item if body: {name: name, kind: module}
  mod_item: {name: name, kind: module, prototype: true}
  macro_definition: {name: name, kind: macro}
  token_binding_pattern: {name: name, kind: parameter}
  type_parameter const_parameter: {name: name, kind: generic, type: bounds|../../any:where_clause/any/bounds}
  self_parameter: {name: any:self, kind: parameter}
  parameter: {name: pattern, kind: parameter, type: type}
  closure_parameters: {name: any, kind: parameter, type: ../../../function/value}
  let_declaration let_condition: {name: pattern, kind: variable, type: type|value, after: ., lower_case: true}
  for_expression: {name: pattern, kind: variable, type: value, after: value, inside: true}
  match_arm: {name: pattern, kind: variable, type: ../../value, inside: true, lower_case: true}
  use_as_clause: {name: alias, kind: import, type: path}
  extern_crate_declaration: {name: alias|name, kind: import}
  scoped_use_list if list/any:self: {name: path/name|path, kind: import}
  use_declaration: {name: argument, kind: import}

patterns:
  tuple_pattern slice_pattern or_pattern ref_pattern mut_pattern reference_pattern captured_pattern use_list: any
  tuple_struct_pattern struct_pattern match_pattern: rest
  field_pattern: pattern|name
  scoped_use_list: list
  scoped_identifier if ..:use_declaration+use_list: name
  generic_type reference_type pointer_type: type
  scoped_type_identifier: name
  dynamic_type: trait

# `x` in `Shape::Circle(x)` has the type of what the variant holds.
unpacked_from: ..:tuple_struct_pattern/type|..:ref_pattern+mut_pattern/..:tuple_struct_pattern/type

heads:
  primitive_type: any
  generic_type generic_type_with_turbofish: type&type_arguments
  type_arguments trait_bounds bounded_type tuple_type try_expression await_expression: any
  parenthesized_expression unary_expression tuple_expression bracketed_type: any
  reference_type pointer_type type_cast_expression type_binding qualified_type: type
  array_type: element
  abstract_type dynamic_type: trait
  scoped_identifier scoped_type_identifier struct_expression: name
  call_expression generic_function: function
  field_expression: field:field_identifier|value
  reference_expression match_expression: value
  index_expression: first
  block unsafe_block: last

uses:
  call_expression: {is: call, of: function}
  # It looks like a call, and makes nothing.
  tuple_struct_pattern: {is: read, of: type}
  assignment_expression compound_assignment_expr: {is: write, of: left}
  reference_expression if any:mutable_specifier: {is: write, of: value}
  field_initializer: {is: write, of: field}
  shorthand_field_initializer: {is: write, of: first}

members:
  field_expression: {name: field, of: value}
  scoped_identifier scoped_type_identifier: {name: name, of: path, path: true}
  field_initializer: {name: field, of: ../../name}
  field_pattern if pattern: {name: name, of: ../type}
  field_pattern: {name: name, of: ../type, shorthand: true}
  shorthand_field_initializer: {name: first, of: ../../name, shorthand: true}
  type_binding: {name: name, of: ../../type}

inherits:
  impl_item: {base: trait, heir: type}

import_paths:
  use_declaration: ~
  scoped_use_list: path

# Without its name, a call of one of these macros is a tuple or an array, and its arguments are parsed.
blanked:
  - '\b((?:\w+::)*(?:(?:debug_)?assert(?:_eq|_ne)?|e?print(?:ln)?|write(?:ln)?|format|panic|vec|dbg)!)[(\[]'
unparsed: [token_tree, token_repetition]
keywords: {fn: function, struct: struct, enum: enum, trait: trait, type: type, const: constant, static: constant}
