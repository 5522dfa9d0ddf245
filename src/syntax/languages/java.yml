names:
  super: any
  identifier: any
  type_identifier: type
selves: [this]
supers: [super]
bare_members: always
comments: ['//']
opaque:
  - '//.*'
  # An unclosed comment runs to the end, or the end would be searched again from each `/*`.
  - '/\*(?s:.*?)(?:\*/|\z)'
  - '"""(?s:[^\\]|\\.)*?"""'
  - '"(?:[^"\\\n]|\\.)*"'
  - '''(?:[^''\\\n]|\\.)*'''
imports: '(?m)^import\s+(?:static\s+)?([\w.]+)'
foreign: [java, javax]

scopes:
  block method_declaration constructor_declaration compact_constructor_declaration lambda_expression: {is: local}
  for_statement enhanced_for_statement catch_clause try_with_resources_statement switch_block: {is: local}
  class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration:
    {is: type, of: name}
  class_body if ..:object_creation_expression+enum_constant: {is: type}

declarations:
  class_declaration record_declaration: {name: name, kind: class, type: superclass&interfaces}
  interface_declaration annotation_type_declaration: {name: name, kind: interface, type: any:extends_interfaces}
  enum_declaration: {name: name, kind: enum, type: interfaces}
  enum_constant: {name: name, kind: variant, type: ../../name}
  method_declaration annotation_type_element_declaration: {name: name, kind: function, type: type}
  constructor_declaration compact_constructor_declaration: {name: name, kind: constructor}
  field_declaration constant_declaration: {name: declarator/name, kind: field, type: type}
  local_variable_declaration if type=var: {name: declarator/name, kind: variable, type: declarator/value}
  local_variable_declaration: {name: declarator/name, kind: variable, type: type}
  formal_parameter if ../..:record_declaration: {name: name, kind: field, type: type}
  formal_parameter catch_formal_parameter resource: {name: name, kind: parameter, type: type|any:catch_type}
  spread_parameter: {name: any:variable_declarator/name, kind: parameter, type: first}
  lambda_expression: {name: parameters, kind: parameter, inside: true}
  enhanced_for_statement: {name: name, kind: variable, type: type, inside: true}
  instanceof_expression: {name: name, kind: variable, type: right}
  type_pattern record_pattern_component: {name: last:identifier, kind: variable, type: first}
  type_parameter: {name: any:type_identifier, kind: generic, type: any:type_bound}
  import_declaration unless any:asterisk: {name: any:scoped_identifier/name, kind: import}

patterns:
  inferred_parameters: any

heads:
  generic_type type_arguments superclass super_interfaces extends_interfaces type_list type_bound: any
  parenthesized_expression catch_type wildcard annotated_type: any
  scoped_type_identifier: last
  array_type: element
  array_access: array
  field_access: field
  method_invocation scoped_identifier: name
  object_creation_expression cast_expression: type

super_constructs: true
uses:
  method_invocation: {is: call, of: name}
  object_creation_expression: {is: call, of: type}
  assignment_expression: {is: write, of: left}
  update_expression: {is: write, of: first}

members:
  field_access: {name: field, of: object}
  method_invocation if object: {name: name, of: object}
  method_reference scoped_type_identifier: {name: last, of: first}
  scoped_identifier: {name: name, of: scope}
  element_value_pair: {name: key, of: ../../name}

inherits:
  class_declaration record_declaration enum_declaration interface_declaration:
    {base: superclass/any&interfaces/any/any&any:extends_interfaces/any/any, heir: name}
  object_creation_expression if any:class_body: {base: type, heir: type}

import_paths:
  import_declaration: ~
