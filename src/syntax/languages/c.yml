# C and C++. A grammar that lacks a kind of node never meets its rules.
names:
  identifier field_identifier: any
  statement_identifier: label
  type_identifier if ..:struct_specifier+union_specifier+enum_specifier: tag
  type_identifier namespace_identifier: type
  # The grammars take `size_t`, `bool` and `TRUE` for keywords, but a project may define them.
  primitive_type: type
  true false null: any
  destructor_name operator_name: any
selves: [this]
bare_members: always
bare_reach: project
foreign: [std]
comments: ['///', '//!', '//']
opaque:
  - '//.*'
  # An unclosed comment runs to the end, or the end would be searched again from each `/*`.
  - '/\*(?s:.*?)(?:\*/|\z)'
  - '\bR"\w*\((?s:.*?)(?:\)\w*"|\z)'
  - '"(?:[^"\\\n]|\\(?s:.))*"'
  - '''(?:[^''\\\n]|\\.)*'''
imports: '(?m)^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)'
preprocessed: true

scopes:
  function_definition: {is: local, method: declarator}
  compound_statement for_statement for_range_loop if_statement while_statement: {is: local}
  switch_statement lambda_expression catch_clause preproc_function_def: {is: local}
  struct_specifier union_specifier class_specifier if body: {is: type, of: name|../declarator}
  enum_specifier if any:class+struct: {is: type, of: name}
  namespace_definition if name: {is: module, of: name}

declarations:
  function_definition if any:storage_class_specifier=static:
    name: declarator
    kind: function
    type: type
    via: &function [function_declarator, parenthesized_declarator]
    private: true
  function_definition: {name: declarator, kind: function, type: type, via: *function}
  declaration field_declaration unless ..:compound_statement:
    {name: declarator, kind: function, type: type, via: *function, prototype: true}
  declaration if any:storage_class_specifier=extern: {name: declarator, kind: variable, type: type, prototype: true}
  declaration if type:placeholder_type_specifier: {name: declarator, kind: variable, type: declarator/value|value}
  declaration: {name: declarator, kind: variable, type: type}
  field_declaration: {name: declarator, kind: field, type: type}
  type_definition: {name: declarator, kind: type, type: type}
  alias_declaration concept_definition: {name: name, kind: type, type: type}
  struct_specifier union_specifier if body: {name: name, kind: struct, type: any:base_class_clause}
  class_specifier if body: {name: name, kind: class, type: any:base_class_clause}
  struct_specifier union_specifier class_specifier if ..:translation_unit+declaration_list+preproc_ifdef+preproc_if:
    {name: name, kind: struct, prototype: true, unlisted: true}
  enum_specifier if body: {name: name, kind: enum}
  enumerator: {name: name, kind: variant}
  namespace_definition: {name: name, kind: module}
  preproc_def preproc_function_def: {name: name, kind: macro, within: [translation_unit]}
  preproc_params: {name: any, kind: parameter}
  parameter_declaration optional_parameter_declaration variadic_parameter_declaration:
    name: declarator
    kind: parameter
    type: type
    within:
      [function_definition, declaration, field_declaration, type_definition, lambda_expression, catch_clause,
       template_declaration, parameter_declaration, type_descriptor]
  type_parameter_declaration optional_type_parameter_declaration variadic_type_parameter_declaration:
    {name: name|any, kind: generic, within: [template_declaration]}
  for_range_loop: {name: declarator, kind: variable, type: type&right, inside: true}
  labeled_statement: {name: label, kind: variable, within: [function_definition]}

patterns:
  init_declarator pointer_declarator array_declarator function_declarator pointer_type_declarator: declarator
  parenthesized_declarator reference_declarator attributed_declarator structured_binding_declarator: any
  variadic_declarator nested_namespace_specifier: any
  qualified_identifier template_function template_type: name

heads:
  primitive_type true false null: any
  struct_specifier union_specifier class_specifier enum_specifier qualified_identifier: name
  template_type template_function template_method: name&arguments
  template_argument_list parenthesized_expression base_class_clause: any
  type_descriptor cast_expression new_expression compound_literal_expression: type
  field_expression: field
  call_expression: function
  pointer_expression subscript_expression update_expression: argument
  binary_expression: left

uses:
  call_expression: {is: call, of: function:identifier+field_expression+qualified_identifier+template_function}
  new_expression: {is: call, of: type}
  assignment_expression: {is: write, of: left:identifier+field_expression+subscript_expression+qualified_identifier}
  update_expression: {is: write, of: argument}
  field_designator field_initializer: {is: write, of: first}

members:
  field_expression: {name: field, of: argument}
  qualified_identifier: {name: name, of: scope, path: true}
  field_designator: {name: first, of: ../../../../type|../../../type|../../../../../type}
  offsetof_expression: {name: member, of: type}
  field_initializer: {name: first}

inherits:
  class_specifier struct_specifier: {base: any:base_class_clause/any, heir: name}

blanked:
  # Macros that stand for attributes or for nothing, such as `LIB_API`, which the grammars cannot tell from types.
  - '(?m)^[ \t]*(?:(?:static|extern|inline) )*([A-Z][A-Z0-9_]+)[ \t]+(?:(?:const|struct|enum|unsigned|void|int|char|bool|static|inline|explicit|virtual)\b|[\w:]+[ \t]+[*&]*(?:[\w:]+|\(\w+\))[ \t]*\()'
  - '\b(?:class|struct)[ \t]+([A-Z][A-Z0-9_]+)[ \t]+\w+\s*(?::[^:]|\{|final\b)'
  - '(?m)^(\w*(?:NAMESPACE|_DECLS)\w*)\r?$'
  # Conditionals, which the grammars take only between whole statements. Their branches are read one after another.
  - '(?m)^[ \t]*(#[ \t]*(?:if|el|endif)(?:[^\\\n/]|\\(?s:..?))*)'
unparsed: [preproc_arg]
