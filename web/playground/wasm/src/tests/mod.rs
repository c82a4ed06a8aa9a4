mod document;
mod links;
