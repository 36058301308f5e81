//! The private browser workbench of Clearings
