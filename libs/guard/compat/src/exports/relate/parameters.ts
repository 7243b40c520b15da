import ts from 'typescript';
import { elementsOf, is, partsOf } from './kinds.ts';

export interface Parameters {
  /** By position. When `most` is endless, the last stands for all the rest. */
  list: { type: ts.Type; node?: ts.Node }[];
  fewest: number;
  most: number;
}

/** What a signature takes, with a rest tuple spread out. */
export function parametersOf(signature: ts.Signature, checker: ts.TypeChecker): Parameters {
  const result: Parameters = { list: [], fewest: 0, most: 0 };
  const add = (type: ts.Type, node: ts.Node | undefined, required: boolean): void => {
    result.list.push({ type, node });
    result.most++;
    if (required && !partsOf(type).some((part) => is(part, ts.TypeFlags.Void))) result.fewest = result.list.length;
  };
  for (const [index, symbol] of signature.parameters.entries()) {
    const declaration = symbol.valueDeclaration && ts.isParameter(symbol.valueDeclaration) ? symbol.valueDeclaration : undefined;
    if (!declaration?.dotDotDotToken) {
      add(
        signature.getTypeParameterAtPosition(index),
        declaration,
        declaration !== undefined && !checker.isOptionalParameter(declaration),
      );
      continue;
    }
    const type = checker.getTypeOfSymbol(symbol);
    const tuple = checker.isTupleType(type) ? (type as ts.TupleTypeReference) : undefined;
    if (tuple) elementsOf(tuple, checker).forEach((element, at) => add(element, undefined, at < tuple.target.minLength));
    else add(checker.isArrayType(type) ? checker.getTypeArguments(type as ts.TypeReference)[0]! : type, declaration, false);
    if (!tuple || tuple.target.combinedFlags & ts.ElementFlags.Variable) result.most = Infinity;
  }
  return result;
}

/** How a signature is called. */
export type Call = 'call' | 'new' | 'super';
