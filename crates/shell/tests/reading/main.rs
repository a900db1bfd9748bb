mod against_bash;
mod fuzz;
mod limits;
mod render;
mod table;
mod worlds;
