// A source, and part of the message that refuses it.
const refused = String.raw`
1_                                  | separators
1__0                                | separators
0x                                  | Invalid or unexpected token
3in[]                               | Invalid or unexpected token
#1                                  | Invalid or unexpected token
a ¬ b                               | Invalid or unexpected token
"open                               | doesn't end on its line
"\xg"                               | hexadecimal escape
"\u{110000}"                        | Unicode escape
a\u0020                             | Unicode escape
/* open                             | never closed
/open                               | missing /
/a/gg                               | flags
/(/                                 | Invalid regular expression: /(/
v\u0061r a                          | escaped characters
"use strict"; 010                   | Octal literals
"\01"; "use strict"                 | Octal escape
"use strict"; "\8"                  | Octal escape
"use strict"; with (a);             | with statement
"use strict"; delete a              | unqualified identifier
"use strict"; eval = 1              | eval or arguments
"use strict"; let static            | reserved word 'static'
"use strict"; f() = 1               | Invalid left-hand side
function eval() { "use strict" }    | eval or arguments
function f(a, a) { "use strict" }   | Duplicate parameter
function f(a = 1) { "use strict" }  | non-simple parameter list
function f(...a, b) {}              | must be last
function f(...a = 1) {}             | default initializer
function f(a) { let a }             | 'a' has already been declared
function () {}                      | require a function name
function* g(a = yield) {}           | Yield expression
function* g() { var yield }         | reserved word 'yield'
async function f(a = await 1) {}    | await-expression
function f() { await g() }          | make the function around it
function f() { for await (a of b); }| make the function around it
(a, a) => 1                         | Duplicate parameter
(a.b) => 1                          | Malformed arrow
let a; var a                        | 'a' has already been declared
{ let a; { var a } }                | 'a' has already been declared
try {} catch (a) { let a }          | 'a' has already been declared
let let                             | let is disallowed
const a                             | Missing initializer in const
let [a]                             | Missing initializer in destructuring
{ using a }                         | Missing initializer in using
{ using a = 1, [b] = c }            | binding pattern
switch (1) { case 1: using a = b }  | needs a block
for (using a in b);                 | for-in loop
for (let a, b of c);                | single binding
for (let a = 1 of b);               | may not have an initializer
for (let of x);                     | Unexpected
for (async of b);                   | may not be 'async'
for (1 of b);                       | Invalid left-hand side
if (1) class A {}                   | single-statement context
while (1) let [a] = b               | single-statement context
break                               | Illegal break
continue                            | Illegal continue
a: { continue a }                   | does not denote an iteration
a: a: ;                             | Label 'a' has already
while (1) break b                   | Undefined label 'b'
return                              | Illegal return
try {}                              | Missing catch or finally
switch (1) { default: default: }    | More than one default
1 = 2                               | Invalid left-hand side in assignment
a?.b = 1                            | Invalid left-hand side in assignment
f() &&= 1                           | Invalid left-hand side in assignment
++1                                 | prefix operation
[a + 1] = b                         | Invalid destructuring
[...a, b] = c                       | must be last
let [...a, b] = c                   | must be last
let { ...[a] } = b                  | followed by an identifier
({ a = 1 })                         | shorthand property initializer
({ __proto__: 1, __proto__: 2 })    | Duplicate __proto__
({ get a(b) {} })                   | Getter must not
({ set a() {} })                    | exactly one
({ set a(...b) {} })                | rest parameter
({ #a: 1 })                         | Unexpected identifier '#a'
-a ** 2                             | exponentiation
a ?? b || c                         | needs parentheses
new a?.b()                          | optional chain
new import("a")                     | new with import
new.target                          | not allowed here
super.a                             | 'super' keyword
import.meta                         | outside a module
import a from "b"                   | outside a module
export {}                           | Unexpected token 'export'
class {}                            | require a class name
class A { constructor() {} constructor() {} } | only have one constructor
class A { *constructor() {} }       | constructor may not be
class A { constructor }             | field named 'constructor'
class A { #constructor }            | '#constructor'
class A { static prototype() {} }   | 'prototype'
class A { constructor() { super() } } | 'super' keyword
class A { #a; #a }                  | '#a' has already been declared
class A { m() { this.#b } }         | '#b' must be declared
class A { #a; m() { delete this.#a } } | can not be deleted
class A { #a; m() { 1 + #a in b } } | Unexpected identifier '#a'
class A { a = arguments }           | 'arguments' is not allowed
class A { static { await } }        | reserved word 'await'
enum A {}                           | reserved word 'enum'
f(a b)                              | missing ) after argument list
[1, 2                               | the '[' at line 1, column 1 is still open
@sealed class A {}                  | decorators are not supported
a = <div>b</div>                    | JSX is not supported
`;
for (const line of refused.trim().split("\n")) {
  const cut = line.lastIndexOf("| ");
  assert.throws(SyntaxError, () => (0, eval)(line.slice(0, cut).trim()), line.slice(cut + 2));
}
for (const [source, message] of [["`open", "Unterminated template"], ["`\\01`", "Octal escape"], ["`${a b}`", "Unexpected identifier 'b'"],
  ["a?.b``", "tagged template"], ["throw\n1", "Illegal newline"], ["a\n=> 1", "Unexpected token '=>'"]])
  assert.throws(SyntaxError, () => (0, eval)(source), message);
