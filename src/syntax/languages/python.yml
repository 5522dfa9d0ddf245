names:
  identifier: any
selves: [self, cls]
supers: [super]
bare_members: directly
index_files: [__init__]
modules: {by: packages}
comments: ['#:', '#']
opaque:
  - '#.*'
  - '"""(?s:[^\\]|\\.)*?"""'
  - "'''(?s:[^\\\\]|\\\\.)*?'''"
  - '"(?:[^"\\\n]|\\(?s:.))*"'
  - '''(?:[^''\\\n]|\\(?s:.))*'''
named_arguments: true
imports: '(?m)^[ \t]*(?:from|import)[ \t]+([\w.]+)'
wildcards: '(?m)^[ \t]*from[ \t]+([\w.]+)[ \t]+import[ \t]+\*'

scopes:
  function_definition lambda list_comprehension set_comprehension dictionary_comprehension: {is: local}
  generator_expression: {is: local}
  class_definition: {is: type, of: name}

declarations:
  function_definition if ..:decorated_definition/any:decorator/any=overload|..:decorated_definition/any:decorator/any/attribute=overload:
    {name: name, kind: function, type: return_type, prototype: true}
  function_definition if ..:decorated_definition/any:decorator/any=property+cached_property+functools.cached_property:
    name: name
    kind: function
    type: &result return_type|body/last:return_statement/first
    doc: &docstring body/first:expression_statement/first:string/any:string_content
    getter: true
  function_definition: {name: name, kind: function, type: *result, doc: *docstring}
  class_definition:
    {name: name, kind: class, type: superclasses, doc: body/first:expression_statement/first:string/any:string_content}
  type_alias_statement: {name: left/first, kind: type, type: right}
  type_parameter if ..:function_definition+class_definition: {name: any/first, kind: generic}
  parameters lambda_parameters: {name: any, kind: parameter}
  typed_parameter: {name: first, kind: parameter, type: type}
  default_parameter typed_default_parameter: {name: name, kind: parameter, type: type|value, after: .}
  assignment if left:attribute: {name: left, kind: variable, type: type|right, tentative: true}
  assignment: {name: left, kind: variable, type: type|right}
  for_statement for_in_clause: {name: left, kind: variable, type: right, unlisted: true}
  named_expression: {name: name, kind: variable, type: value, unlisted: true, within: [function_definition, lambda, module]}
  as_pattern: {name: alias/any|last:identifier, kind: variable, type: first, unlisted: true}
  except_clause: {name: alias, kind: variable, type: value, unlisted: true}
  case_pattern keyword_pattern unless any:dotted_name/second: {name: any:dotted_name/first, kind: variable, unlisted: true}
  splat_pattern: {name: any, kind: variable, unlisted: true}
  global_statement nonlocal_statement: {name: any, kind: variable, outer: true}
  aliased_import: {name: alias, kind: import, type: name/last}
  import_statement import_from_statement: {name: name:dotted_name/first, kind: import}

patterns:
  pattern_list tuple_pattern list_pattern list_splat_pattern dictionary_splat_pattern tuple list: any
  attribute if object=self+cls: attribute

heads:
  type union_type generic_type type_parameter argument_list await parenthesized_expression: any
  binary_operator boolean_operator tuple list: any
  conditional_expression: first&last
  member_type: last
  attribute: attribute
  subscript: value&subscript
  call if function=cast|function/attribute=cast: arguments/first
  call: function
  assignment: right

constructors: [__init__]
uses:
  call: {is: call, of: function}
  decorator: {is: call, of: first}
  assignment augmented_assignment: {is: write, of: left:pattern_list+tuple_pattern/any|left}
  delete_statement: {is: write, of: any}
  keyword_argument: {is: write, of: name}
  type: {is: type, of: any}

members:
  attribute: {name: attribute, of: object}
  member_type: {name: last, of: first}
  keyword_argument: {name: name, of: ../../function, argument: true}

inherits:
  class_definition: {base: superclasses/any, heir: name}

import_paths:
  import_statement: ~
  import_from_statement: module_name
