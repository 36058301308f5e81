//! The program as its users meet it: real processes, a real store and real workers.

mod access;
mod calling;
mod controls;
mod durability;
mod faults;
mod keeping;
mod routines;
mod saving;
