mod csv;
mod documents;
mod exports;
mod properties;
mod rows;
mod sources;
mod world;
