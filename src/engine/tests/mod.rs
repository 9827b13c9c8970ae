//! Holds native code to the interpreter.
