# JavaScript, TypeScript and TSX. A grammar that lacks a kind of node never meets its rules.
names:
  identifier property_identifier private_property_identifier super: any
  statement_identifier: label
  shorthand_property_identifier shorthand_property_identifier_pattern: any
  type_identifier: type
selves: [this]
supers: [super]
module_selves: [exports]
index_files: [index]
comments: ['//']
opaque:
  - '//.*'
  # An unclosed comment runs to the end, or the end would be searched again from each `/*`.
  - '/\*(?s:.*?)(?:\*/|\z)'
  - '`(?s:[^`\\]|\\.)*`'
  - '"(?:[^"\\\n]|\\(?s:.))*"'
  - '''(?:[^''\\\n]|\\(?s:.))*'''
  - '\\.'
quoted: [["['", "']"], ['["', '"]']]
tags: ['<', '</']
imports: '\b(?:from|import|require)\s*\(?[''"]([^''"\n]+)[''"]'
wildcards: '\bexport\s+\*\s+from\s*[''"]([^''"\n]+)'

scopes:
  statement_block unless ..:internal_module+module+ambient_declaration: {is: local}
  function_declaration function_expression generator_function generator_function_declaration: {is: local}
  arrow_function method_definition for_statement for_in_statement catch_clause switch_body: {is: local}
  function_signature method_signature abstract_method_signature call_signature construct_signature: {is: local}
  function_type constructor_type type_alias_declaration conditional_type index_signature: {is: local}
  class class_declaration abstract_class_declaration interface_declaration enum_declaration: {is: type, of: name|../name}
  object_type: {is: literal, of: ../name|../../name|../../pattern}
  object: {is: literal, of: ../name|../key|../../name}
  internal_module module: {is: module, of: name}

declarations:
  method_definition if any:get: {name: name, kind: function, type: return_type, getter: true}
  function_declaration generator_function_declaration method_definition: {name: name, kind: function, type: return_type}
  method_signature if ..:class_body: {name: name, kind: function, type: return_type, prototype: true}
  method_signature abstract_method_signature: {name: name, kind: function, type: return_type}
  function_signature: {name: name, kind: function, type: return_type, prototype: true}
  function_expression generator_function: {name: name, kind: function, inside: true}
  class_declaration abstract_class_declaration class: {name: name, kind: class, type: any:class_heritage}
  interface_declaration: {name: name, kind: interface, type: any:extends_type_clause}
  type_alias_declaration: {name: name, kind: type, type: value}
  enum_declaration: {name: name, kind: enum}
  enum_body enum_assignment: {name: name, kind: variant}
  internal_module module: {name: name, kind: module}
  public_field_definition field_definition if value:arrow_function+function_expression:
    {name: name|property, kind: function, type: value/return_type}
  public_field_definition field_definition property_signature: {name: name|property, kind: field, type: type|value}
  pair if value:arrow_function+function_expression: {name: key, kind: function, type: value/return_type}
  pair: {name: key, kind: field, type: value, tentative: true}
  assignment_expression if right:arrow_function+function_expression+class:
    {name: left/object=exports+module.exports/../property|left/object/property=prototype/../../property, kind: function}
  assignment_expression if right:function_expression+arrow_function:
    {name: left:member_expression/property, kind: function, tentative: true}
  assignment_expression if left/object=this+exports+module.exports: {name: left/property, kind: field, type: right, tentative: true}
  variable_declarator if value/function=require|value/object/function=require:
    {name: name, kind: import, type: value/property}
  variable_declarator if value:arrow_function+function_expression: {name: name, kind: function, type: type|value/return_type}
  variable_declarator if ..:variable_declaration:
    name: name
    kind: variable
    type: type|value
    within: [function_declaration, function_expression, arrow_function, method_definition, generator_function_declaration, program]
  variable_declarator: {name: name, kind: variable, type: type|value}
  for_in_statement if kind: {name: left, kind: variable, type: right, inside: true}
  catch_clause arrow_function: {name: parameter, kind: parameter, inside: true}
  required_parameter optional_parameter if any:accessibility_modifier+readonly:
    {name: pattern, kind: field, type: type, shorthand: true, within: [class, class_declaration, abstract_class_declaration]}
  required_parameter optional_parameter: {name: pattern, kind: parameter, type: type|value}
  formal_parameters: {name: any, kind: parameter}
  index_signature: {name: name, kind: parameter, inside: true}
  type_parameter mapped_type_clause: {name: name, kind: generic, type: constraint}
  infer_type: {name: first, kind: generic, within: [conditional_type]}
  labeled_statement: {name: label, kind: variable, unlisted: true}
  import_specifier export_specifier if alias: {name: alias, kind: import, type: name}
  import_specifier: {name: name, kind: import}
  export_specifier if ../../source: {name: name, kind: import}
  import_clause import_require_clause: {name: any:identifier, kind: import}
  namespace_import namespace_export: {name: any:identifier, kind: import, whole: true}

patterns:
  object_pattern array_pattern rest_pattern: any
  pair_pattern: value
  assignment_pattern object_assignment_pattern: left

heads:
  type_annotation type_arguments union_type intersection_type array_type parenthesized_type readonly_type: any
  constraint type_query class_heritage implements_clause extends_type_clause: any
  await_expression parenthesized_expression non_null_expression: any
  extends_clause: value
  generic_type: name&type_arguments
  nested_type_identifier: name
  function_type: return_type
  member_expression nested_identifier: property
  call_expression: function
  new_expression: constructor
  subscript_expression: object
  as_expression satisfies_expression: last
  binary_expression: left&right
  ternary_expression: consequence&alternative

constructors: [constructor]
super_constructs: true
uses:
  call_expression: {is: call, of: function}
  new_expression: {is: call, of: constructor}
  decorator: {is: call, of: first}
  jsx_opening_element jsx_self_closing_element: {is: call, of: name}
  # It is no second use.
  jsx_closing_element: {is: type, of: name}
  assignment_expression augmented_assignment_expression: {is: write, of: left}
  update_expression: {is: write, of: argument}
  unary_expression if operator=delete: {is: write, of: argument}
  pair: {is: write, of: key}
  export_specifier: {is: import, of: name&alias}
  export_statement: {is: import, of: value:identifier}

members:
  member_expression nested_identifier: {name: property, of: object}
  nested_type_identifier: {name: name, of: module}
  pair_pattern: {name: key, of: ../../value|../../type}
  pair: {name: key, of: ../../type|../..:as_expression+satisfies_expression/last}
  object: {name: any:shorthand_property_identifier, shorthand: true}
  object_pattern: {name: any:shorthand_property_identifier_pattern, of: ../value|../type, shorthand: true}
  jsx_attribute: {name: first, of: ../name}

inherits:
  class class_declaration abstract_class_declaration interface_declaration:
    base: any:class_heritage/any:extends_clause/value|any:class_heritage/any&any:class_heritage/any:implements_clause/any&any:extends_type_clause/any
    heir: name|../name

import_paths:
  import_statement export_statement if source: source
  import_require_clause: source
  variable_declarator if value/function=require|value/object/function=require:
    value/arguments/first|value/object/arguments/first
