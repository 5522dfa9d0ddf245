names:
  identifier field_identifier package_identifier: any
  label_name: label
  type_identifier: type
bare_reach: folder
structural: true
modules: {by: manifest, file: go.mod, keyword: module, standard: std}
comments: ['//']
opaque:
  - '//.*'
  # An unclosed comment runs to the end, or the end would be searched again from each `/*`.
  - '/\*(?s:.*?)(?:\*/|\z)'
  - '`[^`]*`'
  - '"(?:[^"\\\n]|\\.)*"'
  - '''(?:[^''\\\n]|\\.)*'''
imports: '(?m)^(?:import[ \t]+|[ \t]+)(?:[\w.]+[ \t]+)?"([\w./-]+)"[ \t\r]*(?:$|//)'
# What a struct or an interface embeds is part of its declaration.
kept_whole: ['type ']

scopes:
  # A function's parameters and its body are one scope: `:=` does not declare a result again.
  block unless ..:function_declaration+method_declaration+func_literal: {is: local}
  function_declaration method_declaration func_literal function_type method_elem type_spec type_alias: {is: local}
  if_statement for_statement expression_switch_statement type_switch_statement: {is: local}
  expression_case type_case default_case communication_case: {is: local}
  struct_type interface_type: {is: type, of: ../name|../../name|../../../../left/first}

declarations:
  function_declaration method_elem: {name: name, kind: function, type: result}
  method_declaration: {name: name, kind: function, type: result, of: receiver/any/type}
  type_spec if type:struct_type: {name: name, kind: struct, type: type}
  type_spec if type:interface_type: {name: name, kind: interface, type: type}
  type_spec type_alias: {name: name, kind: type, type: type}
  field_declaration if name: {name: name, kind: field, type: type}
  field_declaration unless name: {name: type, kind: field, type: type, embedded: true}
  const_spec: {name: name, kind: constant, type: type|value|../first/type}
  var_spec: {name: name, kind: variable, type: type|value, after: .}
  short_var_declaration range_clause receive_statement if any=:=:
    {name: left/any, kind: variable, type: right, after: .}
  type_switch_statement: {name: alias/any, kind: variable, type: any:type_case/type, after: value, inside: true}
  parameter_declaration variadic_parameter_declaration: {name: name, kind: parameter, type: type, after: .}
  type_parameter_declaration: {name: name, kind: generic, type: type}
  labeled_statement: {name: label, kind: variable, within: [function_declaration, method_declaration, func_literal]}
  import_spec: {name: name, kind: import, whole: true}

patterns:
  pointer_type: any
  generic_type: type
  qualified_type: name

heads:
  pointer_type parenthesized_type parenthesized_expression expression_list type_arguments: any
  parameter_list type_elem type_constraint: any
  parameter_declaration composite_literal type_assertion_expression type_conversion_expression: type
  struct_type: any/any:field_declaration
  field_declaration unless name: type
  interface_type: any:type_elem
  generic_type: type&type_arguments
  qualified_type: name
  slice_type array_type implicit_length_array_type: element
  map_type channel_type: value
  function_type func_literal: result
  selector_expression: field
  call_expression if function=new+make+append: arguments/first
  call_expression: function
  unary_expression index_expression slice_expression: operand

uses:
  call_expression unless function=new+make+append: {is: call, of: function}
  type_conversion_expression: {is: call, of: type:generic_type}
  assignment_statement: {is: write, of: left/any}
  inc_statement dec_statement: {is: write, of: first}
  keyed_element unless ../../type:map_type+slice_type+array_type+implicit_length_array_type: {is: write, of: key/first}

members:
  selector_expression: {name: field, of: operand}
  qualified_type: {name: name, of: package}
  keyed_element unless ../../type:map_type+slice_type+array_type+implicit_length_array_type:
    {name: key/first, of: ../../type|../../../../type|../../../../../type}

# An import with no name of its own is known by the end of its path.
named_by_path: true
import_paths:
  import_spec: path
